import type { Release } from '../../config/releases.ts';
import { isEqual } from '../../util/json.ts';
import { milli } from '../../model/quantity.ts';
import type {
  HorizontalPodAutoscaler,
  LimitRange,
  Node,
  PodDisruptionBudget,
  PriorityClass,
  ResourceQuota,
  Service,
} from '../../model/types/index.ts';
import type { Field } from './field.ts';
import { checkFormat, checkPort, checkShare, dnsLabel, labelValue, qualifiedName } from './formats.ts';
import { checkLabels, checkSelector } from './meta.ts';

const HIGHEST_USER_PRIORITY = 1_000_000_000;
const QUOTA_RESOURCE =
  /\/|^((requests|limits)\.)?(cpu|memory|ephemeral-storage|hugepages-.+)$|^(requests\.storage|pods|services(\.nodeports|\.loadbalancers)?|configmaps|secrets|persistentvolumeclaims|replicationcontrollers|resourcequotas)$/;

export function checkService(field: Field, { spec }: Service, old: Service | undefined): void {
  const { type, clusterIP, ports = [] } = spec;
  if (old?.spec.clusterIP && clusterIP && clusterIP !== old.spec.clusterIP)
    field.at('clusterIPs', 0).invalid([clusterIP], 'may not change once set');
  if (ports.length === 0 && clusterIP !== 'None' && type !== 'ExternalName') field.at('ports').required();
  if (clusterIP === 'None' && type !== 'ClusterIP')
    field.at('clusterIPs', 0).invalid(clusterIP, `may not be set to 'None' for ${type} services`);
  if (type === 'ExternalName' && !spec.externalName) field.at('externalName').required();
  const names = new Set<string>();
  field.each('ports', ports, (at, { name, port, targetPort, nodePort }) => {
    if (name) at.at('name').unique(name, names);
    else if (ports.length > 1) at.at('name').required();
    checkFormat(at.at('name'), name, dnsLabel);
    checkPort(at.at('port'), port);
    checkPort(at.at('targetPort'), targetPort);
    if (nodePort && type === 'ClusterIP') at.at('nodePort').forbidden("may not be used when `type` is 'ClusterIP'");
  });
  checkLabels(field.at('selector'), spec.selector);
}

export function checkNode(root: Field, { spec }: Node): void {
  const seen = new Set<string>();
  // Upstream reports taints under the metadata, where they once were.
  root.at('metadata').each('taints', spec.taints, (at, { key, value, effect }) => {
    checkFormat(at.at('key'), key, qualifiedName);
    checkFormat(at.at('value'), value, labelValue);
    at.unique(`${key}:${effect}`, seen);
  });
}

export function checkBudget(
  field: Field,
  { spec }: PodDisruptionBudget,
  old: PodDisruptionBudget | undefined,
  release: Release,
): void {
  if (spec.minAvailable !== undefined && spec.maxUnavailable !== undefined)
    field.invalid(
      {
        MinAvailable: spec.minAvailable,
        Selector: spec.selector ?? null,
        MaxUnavailable: spec.maxUnavailable,
        UnhealthyPodEvictionPolicy: spec.unhealthyPodEvictionPolicy ?? null,
      },
      'minAvailable and maxUnavailable cannot be both set',
    );
  checkShare(field.at('minAvailable'), spec.minAvailable);
  checkShare(field.at('maxUnavailable'), spec.maxUnavailable);
  checkSelector(field.at('selector'), spec.selector);
  if (old && !release.has('mutableBudgets') && !isEqual(spec, old.spec))
    field.forbidden('updates to poddisruptionbudget spec are forbidden.');
}

export function checkAutoscaler(field: Field, { spec }: HorizontalPodAutoscaler): void {
  const { minReplicas = 1, maxReplicas } = spec;
  if (minReplicas < 1) field.at('minReplicas').invalid(minReplicas, 'must be greater than or equal to 1');
  if (maxReplicas < 1) field.at('maxReplicas').invalid(maxReplicas, 'must be greater than 0');
  if (maxReplicas < minReplicas)
    field.at('maxReplicas').invalid(maxReplicas, 'must be greater than or equal to `minReplicas`');
  for (const name of ['kind', 'name'] as const)
    if (!spec.scaleTargetRef[name]) field.at('scaleTargetRef', name).required();
  field.each('metrics', spec.metrics, (at, { type, resource }) => {
    at.at('type').oneOf(type, ['ContainerResource', 'External', 'Object', 'Pods', 'Resource']);
    if (type !== 'Resource') return;
    if (!resource) return at.at('resource').required('must populate information for the given metric source');
    const { averageUtilization, averageValue } = resource.target;
    const target = at.at('resource', 'target');
    if (averageUtilization === undefined && averageValue === undefined)
      target.at('averageUtilization').required('must set either a target raw value or a target utilization');
    if ((averageUtilization ?? 1) < 1)
      target.at('averageUtilization').invalid(averageUtilization, 'must be greater than 0');
    if (averageValue && milli(averageValue) <= 0) target.at('averageValue').invalid(averageValue, 'must be positive');
  });
  for (const name of ['scaleUp', 'scaleDown'] as const) {
    const rules = field.at('behavior', name);
    rules.at('stabilizationWindowSeconds').between(spec.behavior?.[name]?.stabilizationWindowSeconds, 0, 3600);
    rules.each('policies', spec.behavior?.[name]?.policies, (at, { type, value, periodSeconds }) => {
      at.at('type').oneOf(type, ['Percent', 'Pods']);
      at.at('value').positive(value);
      at.at('periodSeconds').positive(periodSeconds);
    });
  }
}

export function checkPriorityClass(
  root: Field,
  { metadata, value }: PriorityClass,
  old: PriorityClass | undefined,
): void {
  if (old && value !== old.value) root.at('value').forbidden('may not be changed in an update.');
  if (/^system-(cluster|node)-critical$/.test(metadata.name)) return;
  if (metadata.name.startsWith('system-'))
    root
      .at('metadata', 'name')
      .forbidden(
        `priority class names with 'system-' prefix are reserved for system use only. error: ${metadata.name} is not a known system priority class`,
      );
  else if (value > HIGHEST_USER_PRIORITY)
    root.at('value').forbidden(`maximum allowed value of a user defined priority is ${HIGHEST_USER_PRIORITY}`);
}

export function checkQuota(field: Field, { spec }: ResourceQuota): void {
  for (const [name, amount] of Object.entries(spec.hard ?? {})) {
    const at = field.at('hard').key(name);
    if (!QUOTA_RESOURCE.test(name)) {
      at.invalid(name, 'must be a standard resource type or fully qualified');
      at.invalid(name, 'must be a standard resource for quota');
    }
    if (milli(amount) < 0) at.invalid(amount, 'must be greater than or equal to 0');
  }
}

export function checkLimitRange(field: Field, { spec }: LimitRange): void {
  field.each('limits', spec.limits, (at, { min = {}, max = {} }) => {
    for (const [name, most] of Object.entries(max))
      if (milli(min[name]) > milli(most))
        at.at('min').key(name).invalid(min[name], `min value ${min[name]} is greater than max value ${most}`);
  });
}
