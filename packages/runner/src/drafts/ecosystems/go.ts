import { type Ecosystem, proposal } from '../ecosystem.ts';

export const go: Ecosystem = {
  name: 'go',
  buildFiles: ['go.mod'],
  sources: /\.go$/,
  generated: [],
  propose: () => [
    proposal('test', 'Run the Go tests', 'go test', { testRunner: 'go' }),
    proposal('build', 'Compile the Go packages', 'go build ./...'),
    proposal('lint', 'Check the Go code with vet', 'go vet ./...'),
  ],
};
