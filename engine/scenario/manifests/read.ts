import { kubectlScalar } from './scalars.ts';
import { parseYaml, type YamlDocument } from './yaml.ts';

/** The documents of a file as kubectl itself reads them, with none of the help that a paste gets. */
export function readManifests(text: string, file: string): { documents: YamlDocument[] } {
  return { documents: parseYaml(text, { file, dialect: kubectlScalar, allowsDuplicates: true }) };
}
