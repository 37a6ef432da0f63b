export const BATCH = {
  jobControllerRef: { since: 7, what: 'A Job counts only the pods that it owns, rather than all that match.' },
  jobBackoffLimit: { since: 8, what: 'A Job backs off after failed pods, and gives up at its backoffLimit.' },
  jobTrackingFinalizers: {
    since: 25,
    what: 'A Job holds each pod with a finalizer until it has counted it, so deleted pods are not forgotten.',
    pr: 110948,
  },
  jobReadyCount: { since: 24, what: 'A Job counts its ready pods, and batches pod events for a second.' },
  jobBackoffRecord: {
    since: 27,
    what: 'A Job times its back-off from the last failed pod, rather than by its work queue, which any sync resets.',
    pr: 114768,
  },
  jobLongerBackoff: { since: 28, what: 'The back-off of a Job grows to 10 minutes rather than 6.' },
  jobBatchedSyncs: {
    since: 28,
    what: 'A Job batches status changes for a second too, and retries API errors after 1 s rather than 10.',
    pr: 118615,
  },
  jobTerminatingCount: { since: 29, what: 'A Job counts its terminating pods.' },
  jobInterimConditions: {
    since: 31,
    what: 'A Job is Complete or Failed only once its pods have ended; SuccessCriteriaMet or FailureTarget comes first.',
    pr: 125510,
  },
  jobCountsOwnDeletes: {
    since: 31,
    what: 'A pod that its Job deletes stops counting as ready at once, so a failed Job shows none.',
  },
  ttlAfterFinished: { since: 21, what: 'A finished Job is deleted after its ttlSecondsAfterFinished.' },
  cronJobTimers: {
    since: 21,
    what: 'A CronJob starts on time, rather than at a 10 s poll, and names its Jobs by the minute.',
    pr: 98878,
  },
  cronJobSurvivesMissedStarts: {
    since: 21,
    what: 'A CronJob that has missed more than 100 starts still runs again.',
    pr: 98878,
  },
  cronJobScheduledAnnotation: { since: 28, what: 'The Jobs of a CronJob are annotated with their scheduled time.' },
  endpointSliceController: { since: 18, what: 'The pods behind a Service are listed in EndpointSlices too.' },
  terminatingEndpoints: { since: 22, what: 'EndpointSlices keep terminating pods, and say whether they still serve.' },
  endpointsManagedBy: { since: 33, what: 'Endpoints are labelled with the controller that manages them.' },
  budgetConditions: { since: 21, what: 'A PodDisruptionBudget has a DisruptionAllowed condition.' },
  autoscalerStabilization: {
    since: 12,
    what: 'An autoscaler syncs every 15 s and scales down to its highest advice of 5 minutes, rather than pausing after each change.',
  },
};
