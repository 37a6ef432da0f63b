import { allContainers } from '../../model/pods.ts';
import { formatQuantity, milli } from '../../model/quantity.ts';
import type { Container, ResourceList } from '../../model/types/index.ts';
import type { Call, Command } from '../command.ts';
import { CONTAINERS, editContainers, isChosen, podSpecOf } from '../containers.ts';
import { Failure } from '../errors.ts';
import { type Flag, list } from '../flags.ts';
import { parsePairs, parseResources, splitChanges, unlessBlank } from '../pairs.ts';
import { resolve } from '../resolve.ts';
import { CHANGE_FLAGS, UNMODELLED } from '../writing.ts';
import { setEnv } from './set-env.ts';

const LIMITS = list('limits', 'The limits to set, such as cpu=200m,memory=512Mi.');
const REQUESTS = list('requests', 'The requests to set, such as cpu=100m,memory=256Mi.');

const image: Command = {
  summary: 'Change the images of a pod template.',
  usage: '(-f FILENAME | TYPE NAME) CONTAINER=IMAGE...',
  flags: CHANGE_FLAGS,
  unmodelled: `${UNMODELLED} local`,
  takes: 'any',
  *run(call) {
    const { names, changes } = splitChanges(call.args, 'image');
    const images = new Map(Object.entries(parsePairs(changes, (text) => `invalid image format: ${text}`)));
    if (images.size === 0) throw new Failure('at least one image update is required');
    if (images.has('*') && images.size > 1)
      throw new Failure(
        'all containers are already specified by *, but saw more than one container_name=container_image pairs',
      );
    yield* call.each(yield* resolve(call, names), function* (object) {
      const known = ['*', ...allContainers(podSpecOf(call, object)).map(({ name }) => name)];
      for (const name of images.keys())
        if (!known.includes(name)) call.fail(new Failure(`unable to find container named "${name}"`));
      yield* editContainers(call, object, 'image', (container) => ({
        ...container,
        image: images.get(container.name) ?? images.get('*') ?? container.image,
      }));
    });
  },
};

const resources: Command = {
  summary: 'Change the requests and limits of a pod template.',
  usage: '(-f FILENAME | TYPE NAME) [--limits=LIMITS] [--requests=REQUESTS]',
  flags: [...CHANGE_FLAGS, CONTAINERS, LIMITS, REQUESTS],
  unmodelled: `${UNMODELLED} local`,
  takes: 'any',
  *run(call) {
    if (!call.given(LIMITS) && !call.given(REQUESTS))
      throw new Failure('you must specify an update to requests or limits (in the form of --requests/--limits)');
    const [limits, requests] = [amountsOf(call, LIMITS), amountsOf(call, REQUESTS)];
    const resized = ({ resources: old, ...container }: Container): Container => ({
      ...container,
      resources: {
        ...old,
        limits: unlessBlank({ ...old?.limits, ...limits }),
        requests: unlessBlank({ ...old?.requests, ...requests }),
      },
    });
    yield* call.each(yield* resolve(call), function* (object) {
      if (!allContainers(podSpecOf(call, object)).some((container) => isChosen(call, container)))
        throw new Failure(`unable to find container named ${call.get(CONTAINERS)}`);
      yield* editContainers(call, object, 'resource requirements', resized);
    });
  },
};

export const set: Command = {
  summary: 'Change one part of a pod template.',
  unmodelledCommands: 'sa selector serviceaccount subject',
  subcommands: { env: setEnv, image, resources },
};

function amountsOf(call: Call, flag: Flag<string[]>): ResourceList {
  const amounts = parseResources(call.get(flag));
  if (Object.values(amounts).some((amount) => Number.isNaN(milli(amount))))
    throw new Failure("quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'");
  return Object.fromEntries(
    Object.entries(amounts).map(([name, amount]) => [name, formatQuantity(milli(amount), amount.endsWith('i'))]),
  );
}
