// How the command line is built, so that a short run compiles little.
import { parseSync, type Plugin } from 'vite';

/** Most runs call these, and a script of its own costs more than it saves. */
const NEARLY_ALWAYS = /\/(frequent|programs|well-known|well-known\/table)\.lazy\.ts$/;

/**
 * Each other `.lazy.ts` file becomes a script of its own, which is required when one of its functions is first called. So do
 * upstream's lists of gates and flags.
 */
export const requiredOnDemand: Plugin = {
  name: 'required-on-demand',
  enforce: 'pre',
  applyToEnvironment: ({ name }) => name === 'cli',
  transform(code, id) {
    if (!/(\.lazy|\/real-names)\.ts$/.test(id) || NEARLY_ALWAYS.test(id)) return undefined;
    const standIns = parseSync(id, code)
      .module.staticExports.flatMap(({ entries }) => entries.filter(({ isType }) => !isType))
      .map(({ exportName: { name } }) => `export const ${name} = (...args) => (code ??= load()).${name}(...args);`);
    return ['let code;', `const load = () => AT_ONCE(import(${JSON.stringify(`${id}?code`)}));`, ...standIns].join(
      '\n',
    );
  },
  // Only an `import()` makes the bundler split off a script, and it is written as a promise around `require`.
  renderChunk: (code) =>
    code.replace(
      /AT_ONCE\(Promise\.resolve\(\)\.then\(\(\) => (require\(".*?"\))\)(?:\.then\(\((\w+)\) => \2(\.[\w$]+)\))?\)/g,
      '$1$3',
    ),
};
