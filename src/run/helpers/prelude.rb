# Ruby mixes an address into each new seed. These come only from the system's entropy, which the judge seeds.

def Random.new_seed
  urandom(16).unpack1("H*").to_i(16)
end

reseeding = Module.new do
  def srand(seed = Random.new_seed)
    super(seed)
  end
end
[Object, Kernel.singleton_class, Random.singleton_class].each { |owner| owner.prepend(reseeding) }

Random.prepend(Module.new do
  def initialize(seed = Random.new_seed)
    super(seed)
  end
end)

srand

# Ruby's own sleep cannot be skipped from outside.
skipping = Module.new do
  def sleep(*span)
    span.first.is_a?(Numeric) && Thread.list.one? ? span.first.round : super
  end
end
[Object, Kernel.singleton_class].each { |owner| owner.prepend(skipping) }
