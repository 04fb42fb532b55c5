# Every Ruby program under the clock loads this. Ruby's own seeds hold the pid and an address, which never repeat.
new_seed = -> { Random.urandom(16).unpack1("H*").to_i(16) }
Random.prepend(Module.new { define_method(:initialize) { |seed = new_seed.call| super(seed) } })
Random.singleton_class.prepend(Module.new { define_method(:new_seed) { new_seed.call } })
[Kernel, Kernel.singleton_class, Random.singleton_class].each do |owner|
  owner.prepend(Module.new do
    define_method(:srand) { |seed = new_seed.call| super(seed) }
    private :srand if owner == Kernel
  end)
end
if Process.respond_to?(:_fork)
  Process.singleton_class.prepend(Module.new { define_method(:_fork) { super().tap { |pid| srand if pid.zero? } } })
end
srand(new_seed.call)
