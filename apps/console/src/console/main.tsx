import { connect } from '../data/api';
import { SessionGate } from '../session/session';
import { takeToken } from '../session/token';
import { mount } from '../shell/mount';
import './console.css';
import { ConsoleLayout } from './layout';
import { SignIn } from './sign-in';
import { SESSION_ITEM } from './stored-session';
import { restoreTheme } from './theme';

restoreTheme();
// Shared by the browser's tabs, so that the link in an alert opens without signing in again.
const token = takeToken('localStorage', SESSION_ITEM);
if (token) connect(token);

mount(
  '/console',
  token ? (
    <SessionGate ended={<SignIn hasExpired />}>
      <ConsoleLayout />
    </SessionGate>
  ) : (
    <SignIn />
  ),
);
