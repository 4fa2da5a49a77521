import { type Ecosystem, proposal } from '../ecosystem.ts';

export const python: Ecosystem = {
  name: 'python',
  buildFiles: ['pyproject.toml'],
  sources: /\.pyi?$/,
  generated: ['**/__pycache__', '.venv'],
  propose: () => [
    proposal('test', 'Run the tests with pytest', 'python3 -m pytest', { testRunner: 'pytest' }),
  ],
};
