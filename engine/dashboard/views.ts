import type { Session } from './session.ts';
import * as VIEWS from './views/all.ts';

/** A view is a function of the session that gives one panel what it draws: plain data, and no more than fits a screen. */
export type ViewName = keyof typeof VIEWS;
export type ViewParams<Name extends ViewName> = Parameters<(typeof VIEWS)[Name]>[1];
export type ViewResult<Name extends ViewName> = ReturnType<(typeof VIEWS)[Name]>;

export type Views = { [Name in ViewName]: (session: Session, params: ViewParams<Name>) => ViewResult<Name> };

const views: Views = VIEWS;

export const render = <Name extends ViewName>(
  session: Session,
  name: Name,
  params: ViewParams<Name>,
): ViewResult<Name> => views[name](session, params);
