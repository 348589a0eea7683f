// players.cjs PORT TABLES: plays at full speed, and answers each line of input with the moves so far.
const { Client } = require("boardgame.io/client");
const { SocketIO } = require("boardgame.io/multiplayer");
const game = require("./game.cjs");

const [port, tables] = process.argv.slice(2);
let moves = 0;

function takeSeat(matchID, playerID) {
  const socketOpts = { transports: ["websocket"], forceNew: true };
  const multiplayer = SocketIO({ server: `127.0.0.1:${port}`, socketOpts });
  const client = Client({ game, multiplayer, playerID, matchID, debug: false });
  let movedAt = -1;
  return new Promise((seated) => {
    client.subscribe((state) => {
      if (state) seated();
      if (state?.isActive && state.G.count > movedAt) {
        movedAt = state.G.count;
        moves += 1;
        client.moves.add();
      }
    });
    client.start();
  });
}

// The first to arrive creates the match, and two at once would both insert its row.
for (let table = 0; table < Number(tables); table += 1) {
  takeSeat(`${table}`, "1").then(() => takeSeat(`${table}`, "0"));
}
process.stdin.on("data", () => console.log(moves)).on("end", () => process.exit());
