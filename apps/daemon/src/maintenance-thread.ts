/** Exports and restores run here. A capability with data of its own adds its part to this list. */
import { serveTasks } from '@repohub/core/threads';
import { maintenanceTasks, recordsPart, runFilesPart } from '@repohub/records/backup';
import { plansPart } from '@repohub/workplan/backup';
import { workerData } from 'piscina';

export default serveTasks(maintenanceTasks(workerData, [recordsPart, runFilesPart, plansPart]));
