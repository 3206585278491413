/** A program's path, quoted for the shells of the system that it is from. */
export function programForShell(path: string): string {
  if (/^([a-z]:|\\)\\/i.test(path)) {
    // PowerShell takes a word that starts with a quote for text, and `cmd` has no `&` before it.
    return path.replace(/[^\\]+/g, part =>
      /^[\p{L}\d_.:~+-]+$/u.test(part) ? part : `"${part}"`
    );
  }
  return /^[\w@%+=:,./-]+$/.test(path)
    ? path
    : `'${path.replaceAll("'", `'"'"'`)}'`;
}
