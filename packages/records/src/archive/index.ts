/** What the backup thread needs of records, besides their part of an archive. */
export { runRecordIds } from '../observations.ts';
export { convertRepoPlaneArchive, REPOPLANE_FORMAT } from './repoplane-archive.ts';
