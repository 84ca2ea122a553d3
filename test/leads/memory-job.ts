/** A job's steps in memory. As in the store, the first process to finish a step decides it for all. */
export function jobOn(steps: Map<string, unknown>, id: string, dawdle = async () => {}) {
  const step = async (key, compute) => {
    await dawdle();
    const value = steps.has(key) ? undefined : JSON.stringify([await compute()]);
    await dawdle();
    if (!steps.has(key)) steps.set(key, value);
    return JSON.parse(steps.get(key))[0];
  };
  return {
    id,
    startedAt: 0,
    cancelled: new AbortController().signal,
    report() {},
    step,
    async makeRows(key, compute) {
      const { rows, summary } = await step(key, async () => {
        const made = await compute();
        return { ...made, rows: [...made.rows] };
      });
      return { parts: [rows], summary };
    },
    readRows: async (parts) => structuredClone(parts.flat()),
  };
}
