/** Gives an unquoted scalar its type. `key` is the one that it is the value of. */
export type Dialect = (text: string, key: string | undefined) => unknown;

const NULL = /^(~|null|Null|NULL|)$/;

/** YAML 1.1 as kubectl reads it: `yes` is true and `0644` is octal, but dates and `12:30` stay text. */
export const kubectlScalar: Dialect = (text) => {
  if (NULL.test(text)) return null;
  if (/^(y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/.test(text)) return true;
  if (/^(n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/.test(text)) return false;
  const [, sign, digits] = /^([+-]?)([\d.][\w.+-]*)$/.exec(text) ?? [];
  const bare = digits?.replaceAll('_', '').replace(/^0(?=[0-7]+$)/, '0o');
  const number = Number(bare) * (sign === '-' ? -1 : 1);
  return Number.isFinite(number) ? number : text;
};

/** Outside these keys a scenario holds text, in which `1.20`, `007` and `on` must stay as they are. */
export const scenarioScalar: Dialect = (text, key) => {
  if (NULL.test(text)) return undefined;
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  return /^(format|seed|nodes|exitCode|pods)$/.test(key ?? '') && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text;
};
