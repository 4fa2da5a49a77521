/** The script of the sign-in page, whose address has the page that the person wanted. */
import { returnHereAfterSignIn } from './sign-in.ts';

returnHereAfterSignIn();
