// Plays a match on the WebSocket, in JSON and with no library: node websocket.mjs [URL]
// Node 20 needs --experimental-websocket. But for the next line, it runs in a browser too.
const server = process.argv[2] ?? "http://localhost:8080";

const SILENCE_MS = 14_000;
const [RESOURCE_EXHAUSTED, UNAVAILABLE, UNAUTHENTICATED] = [8, 14, 16];

let credentials;
async function call(method, request) {
  const response = await fetch(`${server}/api/bura.v1.${method}`, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      ...(credentials && { authorization: bearer() }),
    },
    body: JSON.stringify(request),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.message, { cause: answer.code });
  return answer;
}
const bearer = () => `Bearer ${credentials.accessToken}`;

({ credentials } = await call("AccountService/SignInAsGuest", { name: "Socket" }));
const rules = { variant: "VARIANT_FIVE_CARD", target: 7 };
const { tableId } = (await call("MatchmakerService/PlayComputer", { rules })).seating;

let view;
const unanswered = new Map();

/** Resolves with whether the match is over, and with the refusal that ended the stream, if any. */
function playOneSocket() {
  const socket = new WebSocket(`${server.replace("http", "ws")}/api/play`, "bura.v1.json");
  const send = (request) => socket.send(JSON.stringify(request));
  socket.onopen = () => {
    socket.send(bearer());
    send({ subscribe: { tableId, resumeFrom: view?.position } });
    // It may have been made already. Under the same request id it is not made again.
    for (const move of unanswered.values()) send({ move });
  };
  return new Promise((resolve) => {
    let watchdog = setTimeout(end, SILENCE_MS, {});
    function end(how) {
      clearTimeout(watchdog);
      socket.onmessage = socket.onclose = socket.onerror = null;
      socket.close();
      resolve(how);
    }
    socket.onerror = () => end({});
    socket.onclose = ({ code }) => end({ isOver: code === 1000 });
    socket.onmessage = ({ data }) => {
      clearTimeout(watchdog);
      watchdog = setTimeout(end, SILENCE_MS, {});
      const { update, accepted, refusal } = JSON.parse(data);
      const change = update?.snapshot ?? update?.event;
      if (change) onView(change.view, send);
      if (refusal && refusal.reason !== "STALE_POSITION") end({ refusal });
      else unanswered.delete((accepted ?? refusal)?.requestId);
    };
  });
}

function onView(latest, send) {
  view = latest;
  if (view.handResult) console.error(`Hand ${view.handNumber}: ${view.score.join(" to ")}`);
  if (!view.legalMoves) return;
  const requestId = crypto.randomUUID();
  const move = { requestId, expectedPosition: view.position, move: view.legalMoves[0] };
  unanswered.set(requestId, move);
  send({ move });
}

for (let failures = 0; ; failures++) {
  const { isOver, refusal } = await playOneSocket();
  if (isOver) break;
  if (failures === 60) throw new Error("The server stayed away.");
  if (refusal?.code === UNAUTHENTICATED) {
    const { refreshToken } = credentials;
    try {
      ({ credentials } = await call("AccountService/RefreshToken", { refreshToken }));
    } catch (error) {
      // While accounts are away, a table takes the old token.
      if (error.cause !== "unavailable") throw error;
    }
  } else if (refusal && ![RESOURCE_EXHAUSTED, UNAVAILABLE].includes(refusal.code)) {
    throw new Error(refusal.message);
  }
  const backoff = Math.min(100 * 2 ** failures, 2000) * (0.5 + Math.random());
  await new Promise((resolve) => setTimeout(resolve, refusal?.retryDelayMs ?? backoff));
}

console.log((await call("TableService/GetRecord", { tableId })).recordJson);
