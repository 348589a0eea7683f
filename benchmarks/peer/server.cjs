// server.cjs [POSTGRESQL_URL]: serves the game on loopback, prints its port, and ends with its input.
const { PostgresStore } = require("bgio-postgres");
const { Server } = require("boardgame.io/server");

const url = process.argv[2];
const store = url ? new PostgresStore(url, { logging: false }) : undefined;
const { app, db } = Server({ games: [require("./game.cjs")], origins: false, db: store });

Promise.resolve(db.connect()).then(() => {
  const listener = app.server.listen(0, "127.0.0.1", () => console.log(listener.address().port));
});
process.stdin.on("end", () => process.exit()).resume();
