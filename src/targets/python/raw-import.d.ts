/** A Python file's text, which the bundler puts in. */
declare module '*.py?raw' {
  const text: string;
  export default text;
}
