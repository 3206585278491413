/** A process's arguments, as the C runtime takes them from its one command line. */
export function splitCommandLine(line: string): string[] {
  // A backslash means something only in a run that ends at a quote.
  const words = line.match(/(?:\\[\\"]|"(?:\\[\\"]|[^"])*"?|[^ \t])+/g) ?? [];
  return words.map(word =>
    word.replace(
      /(\\*)"/g,
      (_, run: string) =>
        run.slice(0, run.length >> 1) + (run.length % 2 ? '"' : '')
    )
  );
}
