declare module 'humanparser' {
  const parser: {
    parseName(
      name: string,
      options?: { extraSalutations?: string[]; extraCompound?: string[]; ignoreSuffix?: string[] },
    ): { firstName?: string; lastName?: string };
  };
  export default parser;
}
