import type { Resources } from './container.ts';
import type { ApiObject, Labels, LabelSelector, ObjectReference, ResourceList, Timestamp } from './meta.ts';
import type { NodeSelector } from './pod.ts';

export type StorageObject = PersistentVolumeClaim | PersistentVolume | StorageClass | ConfigMap | Secret;

export interface PersistentVolumeClaim extends ApiObject {
  kind: 'PersistentVolumeClaim';
  spec: ClaimSpec;
  status: { phase: 'Pending' | 'Bound' | 'Lost'; accessModes?: string[]; capacity?: ResourceList };
}

export interface ClaimSpec {
  accessModes?: string[];
  resources?: Resources;
  selector?: LabelSelector;
  storageClassName?: string;
  volumeName?: string;
  volumeMode?: string;
  volumeAttributesClassName?: string;
}

export interface PersistentVolume extends ApiObject {
  kind: 'PersistentVolume';
  spec: {
    capacity?: ResourceList;
    accessModes?: string[];
    claimRef?: ObjectReference;
    storageClassName?: string;
    volumeMode?: string;
    persistentVolumeReclaimPolicy?: string;
    nodeAffinity?: { required?: NodeSelector };
    hostPath?: { path: string; type?: string };
  };
  status: {
    phase: 'Pending' | 'Available' | 'Bound' | 'Released' | 'Failed';
    reason?: string;
    message?: string;
    lastPhaseTransitionTime?: Timestamp;
  };
}

export interface StorageClass extends ApiObject {
  kind: 'StorageClass';
  provisioner: string;
  parameters?: Labels;
  reclaimPolicy?: string;
  volumeBindingMode?: 'Immediate' | 'WaitForFirstConsumer';
  allowVolumeExpansion?: boolean;
}

export interface ConfigMap extends ApiObject {
  kind: 'ConfigMap';
  data?: Labels;
  binaryData?: Labels;
  immutable?: boolean;
}

export interface Secret extends ApiObject {
  kind: 'Secret';
  type?: string;
  data?: Labels;
  stringData?: Labels;
  immutable?: boolean;
}
