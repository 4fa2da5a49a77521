import { ChokidarWatcher } from './chokidar-watcher.ts';
import { isRemoteMount } from './mounts.ts';
import { NativeWatcher } from './native-watcher.ts';
import type { TreeWatcher, WatcherBackend, WatcherSettings } from './tree-watcher.ts';

export function createWatcher(root: string, settings: WatcherSettings): TreeWatcher {
  const backend = settings.backend === 'auto' ? bestBackendFor(root) : settings.backend;
  if (backend === 'native') return new NativeWatcher(settings.maxWatches);
  const isRecursive = backend === 'chokidar' && process.platform === 'darwin';
  return new ChokidarWatcher(backend, isRecursive ? root : undefined);
}

function bestBackendFor(root: string): WatcherBackend {
  if (process.platform !== 'linux') return 'chokidar';
  return isRemoteMount(root) ? 'polling' : 'native';
}
