import { successorOf } from '../../apiserver/decode.ts';
import { withDefaults } from '../../apiserver/kinds/index.ts';
import type { ApiServer } from '../../apiserver/server.ts';
import type { Release } from '../../config/releases.ts';
import { Clock } from '../../kernel/clock.ts';
import { bodyOf } from '../../kubectl/sending.ts';
import { ApiError, noSuchResource } from '../../model/errors.ts';
import { groupKindOf, typeMetaOf } from '../../model/group-kind.ts';
import { keyOf, type Target, toKey } from '../../model/meta.ts';
import { applyMergePatch, threeWayMerge } from '../../model/patch.ts';
import { addressOf } from '../../model/request.ts';
import { LAST_APPLIED } from '../../model/templates.ts';
import type { ApiObject } from '../../model/types/index.ts';
import { scratchConnection } from '../../simulation/scratch.ts';
import { isEqual, type JsonObject } from '../../util/json.ts';
import type { Session } from '../session.ts';
import { manifestOf, tidy } from './tidy.ts';

/** Tries writes on a copy of the cursor's moment. Its methods throw an `ApiError` to refuse. */
export class DryRun {
  private readonly server: ApiServer;
  private readonly release: Release;
  private readonly clock: Clock;

  constructor(session: Session) {
    const { server, release, scope } = scratchConnection(session.moment(), session.simulation.connection);
    [this.server, this.release, this.clock] = [server, release, scope.clock];
  }

  targetOf(manifest: JsonObject): Target {
    const draft = this.server.decoder.decode(manifest);
    const [kind, { metadata }] = [groupKindOf(draft), draft];
    const isNamespaced = this.server.discovery.mappingFor(draft)?.namespaced;
    return { kind, key: toKey(isNamespaced ? (metadata.namespace ?? 'default') : undefined, metadata.name ?? '') };
  }

  /** As `kubectl apply`, once a missing namespace has been created. */
  apply(manifest: JsonObject): void {
    const live = this.liveOf(manifest);
    if (live) return this.send('update', merge(lastApplied(live), manifest, live), keyOf(live));
    const { namespace: name } = this.server.decoder.decode(manifest).metadata;
    if (name && !this.server.store.of('Namespace').get(name))
      this.send('create', { apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
    this.send('create', manifest);
  }

  /**
   * Makes an object what its edited text says. `kubectl apply` removes only what it once set, and trips over some
   * defaults that the text does not show. Where it will not do, this gives the manifest for `kubectl replace`.
   */
  edit(manifest: JsonObject): unknown {
    const live = this.liveOf(manifest);
    if (!live) return this.apply(manifest);
    const shown = tidy(live, this.release);

    const settle = (merged: unknown) =>
      withDefaults(successorOf(live, this.server.decoder.decode(merged)), this.release);
    const wanted = settle(merge(shown, manifest, live));
    try {
      if (isEqual(settle(merge(lastApplied(live), manifest, live)), wanted)) return this.apply(manifest);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
    }
    const replacement = applyMergePatch(merge(shown, manifest, live, manifestOf(live, this.release)), {
      metadata: { annotations: { [LAST_APPLIED]: null } },
    });
    this.send('update', replacement, keyOf(live));
    return replacement;
  }

  private liveOf(manifest: JsonObject): ApiObject | undefined {
    const { kind, key } = this.targetOf(manifest);
    return this.server.store.of(kind).get(key);
  }

  private send(verb: 'create' | 'update', value: unknown, key = ''): void {
    const resource = this.server.discovery.mappingFor(typeMetaOf(value));
    if (!resource) throw noSuchResource();
    const body = { type: 'manifest', value } as const;
    this.server.handle({ verb, ...addressOf(resource), key, body, options: {}, actor: 'you', reason: 'A dry run.' });
    // A definition is established before the next object comes.
    this.clock.runUntil(this.clock.now, Infinity);
  }
}

const merge = (last: unknown, value: JsonObject, live: ApiObject, onto: unknown = live): unknown =>
  threeWayMerge(groupKindOf(live), last, bodyOf({ value, namespace: live.metadata.namespace }, true), onto);

function lastApplied({ metadata }: ApiObject): unknown {
  try {
    return JSON.parse(metadata.annotations?.[LAST_APPLIED] ?? '{}');
  } catch {
    return {};
  }
}
