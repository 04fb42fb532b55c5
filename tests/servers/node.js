// Rounds from setInterval, on Node's event loop.
const net = require("node:net");
const readline = require("node:readline");
const { parseArgs } = require("node:util");

const { host, port } = parseArgs({
  options: { host: { type: "string", default: "127.0.0.1" }, port: { type: "string" } },
}).values;

function serve(socket) {
  const questions = ["Password: ", "Command: "];
  let hp = 10;
  let rounds = null;
  let rolling = false;
  const prompt = (before) => socket.write(`${before}HP: ${hp}/30> `);
  const playRound = () => {
    hp = Math.min(hp + 1, 30);
    if (rolling) socket.write(`\r\nYou roll ${Math.floor(Math.random() * 1e6)}.`);
    prompt("\r\n");
  };
  const answer = (line) => {
    if (rounds) {
      rolling ||= line === "roll";
      prompt(`You typed: ${line}\r\n`);
    } else if (questions.length || line !== "1") {
      socket.write(questions.shift() ?? "Command: ");
    } else {
      rounds = setInterval(playRound, 5000);
      prompt("");
    }
  };
  const leave = () => {
    clearInterval(rounds);
    socket.destroy();
  };
  readline.createInterface({ input: socket }).on("line", answer).on("error", leave);
  socket.on("close", leave).on("error", leave);
  socket.write("Name: ");
}

net.createServer(serve).listen(Number(port), host, () => console.log(`Listening on ${host}:${port}`));
