import {
  defineTool,
  limitField,
  pathField,
  type Tool,
  type ToolCall,
  targetFields,
} from '@repohub/core';
import * as z from 'zod';
import { renderWrite, WRITES, type WriteReply, writeView } from '../writing/write-tool.ts';

const importInput = z.strictObject({
  path: pathField.describe(
    'A `check-report.v1` file, a JUnit XML file, or a folder of those XML files.',
  ),
  checklist_path: pathField.describe('A `verification-check.v1` file that Git tracks.'),
  configuration: z.string().max(128).describe("One of the checklist's configurations."),
  byte_limit: limitField(33_554_432).describe(
    'The largest report to read; 1,048,576 if not given.',
  ),
  time_limit_ms: limitField(30_000).describe('5,000 if not given.'),
  response_view: writeView,
  project: targetFields.project,
});

export type ImportInput = z.output<typeof importInput>;

export function importTool(
  handler: (input: ImportInput, call: ToolCall) => Promise<WriteReply>,
): Tool {
  return defineTool({
    name: 'check_report_import',
    description: 'Keep a JUnit or check-report.v1 result as evidence.',
    whenToUse: 'record a test report that you produced, straight after the run.',
    input: importInput,
    scope: 'hub.reports.import',
    annotations: WRITES,
    render: renderWrite,
    handler,
  });
}
