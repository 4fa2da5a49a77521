# Writes tests in the hub's own format. Requiring json here could load another version than the bundle's.
class RepohubReport
  # Its variable is removed, so that programs which the tests start do not report as well.
  def self.open
    folder = ENV.delete('REPOHUB_REPORTS')
    folder && new(File.join(folder, "#{Process.pid}.jsonl"))
  end

  def initialize(path)
    @file = File.open(path, 'ab')
    @file.sync = true
    @file.write(%({"repohub_tests":1}\n))
  end

  def add(fields)
    pairs = fields.compact.map { |key, value| "#{quote(key)}:#{quote(value)}" }
    @file.write("{#{pairs.join(',')}}\n")
  end

  private

  def quote(value)
    text = value.to_s.dup.force_encoding('UTF-8').scrub
    %("#{text.gsub(/["\\\x00-\x1f]/) { |sign| format('\u%04x', sign.ord) }}")
  end
end
