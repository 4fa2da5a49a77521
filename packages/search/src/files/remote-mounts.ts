import { statfsSync } from 'node:fs';

/** Linux's numbers for the file systems that another machine, or a VM's host, can write to. */
const REMOTE_FILE_SYSTEMS: ReadonlySet<number> = new Set([
  0x6969, // NFS
  0x517b, // SMB
  0xff534d42, // CIFS
  0xfe534d42, // SMB2
  0x65735546, // FUSE: sshfs, virtiofs, gRPC FUSE
  0x6a656a63, // Docker Desktop's shared folders
  0x01021997, // 9P: Windows drives under WSL
  0x786f4256, // VirtualBox shared folders
  0x7c7c6673, // Parallels shared folders
  0x00c36400, // Ceph
  0x5346414f, // AFS
  0x0bd00bd0, // Lustre
]);

/** Whether files here can change without this kernel sending an event. */
export function isRemoteMount(folder: string): boolean {
  try {
    const { type } = statfsSync(folder);
    // Other systems' numbers are not fixed, so there only the kind of the system's own disk is local.
    if (process.platform !== 'linux') return type !== statfsSync('/').type;
    return REMOTE_FILE_SYSTEMS.has(type >>> 0);
  } catch {
    return false;
  }
}
