export async function measureTasks(_a: string,_b: string,_c: boolean): Promise<void> {}
