// Serves the game from memory on loopback, prints its port, and ends with its input.
const { Server } = require("boardgame.io/server");

const { app } = Server({ games: [require("./game.cjs")], origins: false });
const listener = app.server.listen(0, "127.0.0.1", () => console.log(listener.address().port));
process.stdin.on("end", () => process.exit()).resume();
