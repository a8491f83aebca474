// Which addresses of a teacher's tab may hold a student's words, so that the server never saves one.
// The server forgets a shown text when it is left or at a restart, and Back may bring its address up again.

const REMEMBERED = 100;

let isUnderWay = false;

const marked = () => JSON.parse(sessionStorage.studentTexts ?? "[]");

export function enterStudentText() {
  isUnderWay = true;
}

/** The room has taken this address as its place. */
export function leaveStudentText(address) {
  isUnderWay = false;
  sessionStorage.studentTexts = JSON.stringify(marked().filter((other) => other !== address));
}

/** Call it at every address: each one that is reached from a marked one is marked too. */
export function passThrough(address) {
  if (marked().includes(address)) isUnderWay = true;
  else if (isUnderWay) {
    sessionStorage.studentTexts = JSON.stringify([...marked(), address].slice(-REMEMBERED));
  }
  return isUnderWay;
}
