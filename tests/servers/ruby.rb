# A thread for each player's input, and another that sleeps between their rounds.
require "socket"

def serve(socket)
  ["Name: ", "Password: ", "Command: "].each do |question|
    socket.write(question)
    socket.gets
  end
  hp = 10
  rolling = false
  socket.write("HP: #{hp}/30> ")
  rounds = Thread.new do
    loop do
      sleep 5
      hp = [hp + 1, 30].min
      socket.write("\r\nYou roll #{rand(1000) * 1000 + Random.new.rand(1000)}.") if rolling
      socket.write("\r\nHP: #{hp}/30> ")
    end
  end
  socket.each_line(chomp: true) do |line|
    rolling ||= line == "roll"
    socket.write("You typed: #{line}\r\nHP: #{hp}/30> ")
  end
ensure
  rounds&.kill
  socket.close
end

options = { "--host" => "127.0.0.1" }.merge(ARGV.each_slice(2).to_h)
listener = TCPServer.new(options["--host"], options["--port"])
puts "Listening on #{options['--port']}"
$stdout.flush
loop { Thread.new(listener.accept) { |socket| serve(socket) } }
