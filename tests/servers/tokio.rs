// Rounds from an interval, in a task for each player. Any of tokio's workers may run it.
use std::{env, io, time::Duration};

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{interval_at, Instant};

const ROUND: Duration = Duration::from_secs(5);

async fn serve(stream: TcpStream) -> io::Result<()> {
    let (input, mut output) = stream.into_split();
    let mut lines = BufReader::new(input).lines();
    for question in ["Name: ", "Password: ", "Command: "] {
        output.write_all(question.as_bytes()).await?;
        lines.next_line().await?;
    }
    let (mut hp, mut rolling, mut news) = (10, false, String::new());
    let mut rounds = interval_at(Instant::now() + ROUND, ROUND);
    loop {
        output.write_all(format!("{news}HP: {hp}/30> ").as_bytes()).await?;
        news = tokio::select! {
            line = lines.next_line() => {
                let Some(line) = line? else { return Ok(()) };
                rolling |= line == "roll";
                format!("You typed: {line}\r\n")
            }
            _ = rounds.tick() => {
                hp = 30.min(hp + 1);
                if rolling {
                    format!("\r\nYou roll {}.\r\n", rand::random::<u32>() % 1_000_000)
                } else {
                    "\r\n".into()
                }
            }
        };
    }
}

#[tokio::main]
async fn main() -> io::Result<()> {
    let port = env::args().skip_while(|word| word != "--port").nth(1).expect("--port is missing");
    let listener = TcpListener::bind(format!("127.0.0.1:{port}")).await?;
    println!("Listening on {port}");
    loop {
        tokio::spawn(serve(listener.accept().await?.0));
    }
}
