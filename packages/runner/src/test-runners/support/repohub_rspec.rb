require_relative 'repohub_report'

# It listens beside the project's formatters, since another formatter would replace the default one.
class RepohubRspec
  OUTCOMES = { passed: 'passed', failed: 'failed', pending: 'skipped' }.freeze

  def initialize(report)
    @report = report
  end

  def example_finished(notification)
    example = notification.example
    result = example.execution_result
    file = example.metadata[:rerun_file_path]
    @report.add(name: example.full_description, file: file, outcome: OUTCOMES[result.status], **explain(result.exception))
  end

  def outside_examples(error, context)
    place = context[/loading (.+?)\.(?: -|$)/, 1] || context.lines.first.strip.chomp('.')
    @report.add(name: "#{place} (outside any test)", outcome: 'failed', **explain(error))
  end

  private

  def explain(error)
    return {} unless error

    is_expectation = error.class.name.to_s.start_with?('RSpec::')
    cause = error.respond_to?(:all_exceptions) ? error.all_exceptions.first : error
    trace = Array(cause.backtrace)
    # A syntax error names its place only in its message.
    trace = [error.message, *trace] if error.is_a?(SyntaxError)
    { message: is_expectation ? error.message : "#{error.class}: #{error.message}", detail: trace.join("\n") }
  end
end

if (report = RepohubReport.open)
  listener = RepohubRspec.new(report)

  # Asking for the reporter this early would fix its output before the project has configured it.
  RSpec::Core::Reporter.prepend(Module.new do
    define_method(:start) do |*arguments|
      register_listener(listener, :example_finished)
      RSpec.configuration.example_status_persistence_file_path = nil
      super(*arguments)
    end

    define_method(:notify_non_example_exception) do |error, context|
      listener.outside_examples(error, context)
      super(error, context)
    end
  end)
end
