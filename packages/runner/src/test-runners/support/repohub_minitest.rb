# Narrows Minitest and test-unit, and reports their tests. Ruby loads it before either of them.
require_relative 'repohub_report'

module RepohubTests
  # Rails and others write the spaces of a test's name as underscores.
  FILTER = ENV.fetch('REPOHUB_FILTER', '').dup.force_encoding('UTF-8').tr(' ', '_').sub(/(?<=\w)#(?=test)/, '::')
  TARGET = ENV.fetch('REPOHUB_TARGET', '').dup.force_encoding('UTF-8')

  class << self
    def report
      return @report if defined?(@report)

      %w[REPOHUB_FILTER REPOHUB_TARGET].each { |name| ENV.delete(name) }
      @report = RepohubReport.open
    end

    def chosen?(type, method, name = method)
      return false unless "#{type.name}::#{name}".tr(' ', '_').include?(FILTER)

      TARGET.empty? || files_of(type, method).any? { |file| "#{File.expand_path(file)}/".start_with?("#{TARGET}/") }
    end

    # A test that comes from a module belongs to its class's file too.
    def files_of(type, method)
      test = type.instance_method(method)
      [test.owner == type ? nil : declaration_of(type), test.source_location].compact.map(&:first).compact
    end

    private

    # The name of a `describe` block is no constant.
    def declaration_of(type)
      Object.const_source_location(type.name.to_s)
    rescue NameError
      nil
    end
  end

  module MinitestSelection
    def runnable_methods
      super.select { |method| RepohubTests.chosen?(self, method) }
    end
  end

  module MinitestReporter
    def start
      RepohubTests.report
      super
    end

    def record(result)
      outcome = result.skipped? ? 'skipped' : result.passed? ? 'passed' : 'failed'
      test = { name: "#{result.klass}::#{result.name}", file: result.source_location&.first, outcome: outcome }
      failure = result.failure if outcome == 'failed'
      RepohubTests.report&.add(**test, message: failure&.message&.sub(/(\n {4}\S.*)+\z/, ''), detail: failure&.backtrace&.join("\n"))
      super
    end
  end

  module TestUnitSelection
    def include?(test)
      super && RepohubTests.chosen?(test.class, test.method_name, test.local_name)
    end
  end

  module TestUnitCase
    def run(result)
      report = RepohubTests.report
      known = result.faults.size
      super
      faults = result.faults.drop(known).grep_v(Test::Unit::Notification)
      failure = faults.find { |fault| fault.is_a?(Test::Unit::Failure) || fault.is_a?(Test::Unit::Error) }
      outcome = failure ? 'failed' : faults.any? ? 'skipped' : 'passed'
      test = { name: "#{self.class.name}::#{local_name}", file: RepohubTests.files_of(self.class, method_name).first }
      report&.add(**test, outcome: outcome, message: failure&.message, detail: failure&.location&.join("\n"))
    end
  end

  PATCHES = {
    'Minitest::Test' => ->(type) { type.singleton_class.prepend(MinitestSelection) },
    'Minitest::CompositeReporter' => ->(type) { type.prepend(MinitestReporter) },
    'Test::Unit::Collector' => ->(type) { type.prepend(TestUnitSelection) },
    'Test::Unit::TestCase' => ->(type) { type.prepend(TestUnitCase) }
  }.freeze

  # A class may redefine `name`.
  NAME = Module.instance_method(:name)
  TracePoint.new(:end) { |trace| PATCHES[NAME.bind(trace.self).call]&.call(trace.self) }.enable if ENV['REPOHUB_REPORTS']
end
