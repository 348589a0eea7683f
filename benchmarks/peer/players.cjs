// players.cjs PORT TABLES: plays at full speed, and answers each line of input with the moves so far.
const { Client } = require("boardgame.io/client");
const { SocketIO } = require("boardgame.io/multiplayer");
const game = require("./game.cjs");

const [port, tables] = process.argv.slice(2);
let moves = 0;

for (let table = 0; table < Number(tables); table += 1) {
  for (const playerID of ["0", "1"]) {
    const socketOpts = { transports: ["websocket"], forceNew: true };
    const multiplayer = SocketIO({ server: `127.0.0.1:${port}`, socketOpts });
    const client = Client({ game, multiplayer, playerID, matchID: `${table}`, debug: false });
    let movedAt = -1;
    client.subscribe((state) => {
      if (state?.isActive && state.G.count > movedAt) {
        movedAt = state.G.count;
        moves += 1;
        client.moves.add();
      }
    });
    client.start();
  }
}
process.stdin.on("data", () => console.log(moves)).on("end", () => process.exit());
