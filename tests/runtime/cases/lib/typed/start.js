export const answer = this === undefined ? 42 : 0;
