import { firstViews, loadLater, type ViewName, type Views } from '../../engine/dashboard/index.ts';

/** Waits for an `import()`. The page hears if it fails, and tells the person. */
export const loaded = <Module>(loading: Promise<Module>): Promise<Module> =>
  loading.catch(() => {
    postMessage({ lacksCode: true });
    throw new Error('Its code could not be loaded.');
  });

let views: Partial<Views> = firstViews;
let failure: unknown;

/** Loads the other views, and the reader of files. */
export async function later() {
  const module = await loaded(loadLater());
  views = module;
  return module;
}

/** Starts to load them. The page is woken once their views can be made, or once it is known that they cannot. */
export function preload(): void {
  failure = undefined;
  later().then(
    () => postMessage({}),
    (error: unknown) => (failure = error),
  );
}

/** Undefined while its code is on its way. Throws if that did not come. */
export function viewIfLoaded<Name extends ViewName>(name: Name): Views[Name] | undefined {
  if (!views[name] && failure) throw failure;
  return views[name];
}

const allViews: () => Promise<Views> = later;

export const view = async <Name extends ViewName>(name: Name): Promise<Views[Name]> =>
  views[name] ?? (await allViews())[name];
