# Tells its one client the time, each hour. In Perl, which even the barest Debian image has.
use IO::Socket::INET;
STDOUT->autoflush;

my $listener = IO::Socket::INET->new(LocalAddr => "$ARGV[0]:$ARGV[1]", Listen => 5, ReuseAddr => 1) or die $!;
print "Listening on $ARGV[1]\n";
my $client = $listener->accept;
while (1) {
    select(undef, undef, undef, 3600);
    print $client time, "\n";
}
