# Every Ruby program under the clock loads this. Ruby's own seeds hold the pid and an address, which never repeat.
# No method here is a closure, as a Ractor may not call one.
Random.singleton_class.prepend(Module.new { def new_seed; Random.urandom(16).unpack1("H*").to_i(16); end })
Random.prepend(Module.new { def initialize(seed = Random.new_seed); super(seed); end })
[Kernel, Kernel.singleton_class, Random.singleton_class].each do |owner|
  owner.prepend(Module.new do
    def srand(seed = Random.new_seed); super(seed); end
    private :srand if owner == Kernel
  end)
end
if Process.respond_to?(:_fork)
  Process.singleton_class.prepend(Module.new { def _fork; super().tap { |pid| srand if pid.zero? }; end })
end
srand
