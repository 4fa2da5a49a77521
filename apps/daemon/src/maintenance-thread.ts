/** Exports and restores run here. A capability with data of its own adds its part to this list. */
import { serveJobs } from '@repohub/core/threads';
import { maintenanceJobs, recordsPart, runFilesPart } from '@repohub/records/backup';
import { plansPart } from '@repohub/workplan/backup';
import { workerData } from 'piscina';

export default serveJobs(maintenanceJobs(workerData, [recordsPart, runFilesPart, plansPart]));
