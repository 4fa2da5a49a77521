/** What the backup thread needs of records, besides their part of an archive. */
export { runRecordIds } from './records-part.ts';
export { convertRepoPlaneArchive, REPOPLANE_FORMAT } from './repoplane-archive.ts';
