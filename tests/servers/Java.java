// A thread for each player's input, and rounds from a pool of two.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

public class Java {
    private static final ScheduledExecutorService POOL = Executors.newScheduledThreadPool(2);

    private PrintStream out;
    private volatile int hp = 10;
    private volatile boolean rolling;

    private void playRound() {
        hp = Math.min(hp + 1, 30);
        if (rolling) out.print("\r\nYou roll " + ThreadLocalRandom.current().nextInt(1000000) + ".");
        out.print("\r\nHP: " + hp + "/30> ");
    }

    private void serve(Socket socket) {
        try (socket) {
            out = new PrintStream(socket.getOutputStream(), true);
            var in = new BufferedReader(new InputStreamReader(socket.getInputStream()));
            for (String question : List.of("Name: ", "Password: ", "Command: ")) {
                out.print(question);
                in.readLine();
            }
            var rounds = POOL.scheduleAtFixedRate(this::playRound, 5, 5, TimeUnit.SECONDS);
            out.print("HP: " + hp + "/30> ");
            for (String line; (line = in.readLine()) != null; ) {
                rolling |= line.equals("roll");
                out.print("You typed: " + line + "\r\nHP: " + hp + "/30> ");
            }
            rounds.cancel(false);
        } catch (IOException error) {
            System.out.println("A player left: " + error);
        }
    }

    public static void main(String[] arguments) throws IOException {
        int port = Integer.parseInt(arguments[arguments.length - 1]);
        var listener = new ServerSocket(port, 16, InetAddress.getLoopbackAddress());
        System.out.println("Listening on " + port);
        while (true) {
            Socket socket = listener.accept();
            new Thread(() -> new Java().serve(socket)).start();
        }
    }
}
