// Where things lie on the drawn board. Places 0 to 11 run along the top and 12 to 23 along the bottom, left to right.

export const POINT = 60;
export const RADIUS = 28;
export const BAR = 60;
export const TRAY = 62;
export const WALL = 15;
export const RIM = 32;
export const HALF = 6 * POINT;
export const DEPTH = 650;
export const LEFT = 2 * WALL + TRAY;
export const WIDTH = 2 * (LEFT + HALF) + BAR;
export const HEIGHT = DEPTH + 2 * RIM;
export const ROW = 5; // checkers drawn on a point before the last one shows a number

export const placeX = (place) => LEFT + ((place % 12) + 0.5) * POINT + (place % 12 >= 6 ? BAR : 0);
export const trayX = (right) => (right ? WIDTH - WALL - TRAY / 2 : WALL + TRAY / 2);
export const halfX = (right) => WIDTH / 2 + ((right ? 1 : -1) * (HALF + BAR)) / 2;
export const fromEdge = (top, distance) => (top ? RIM + distance : HEIGHT - RIM - distance);

/** One player's side of the board, given the place of their 1-point. Point 25 is the bar and 0 is off. */
export class Side {
  constructor(ace) {
    this.top = ace < 12;
    this.homeRight = ace % 12 === 11;
  }

  place(point) {
    const near = point <= 12;
    const fromHome = near ? point - 1 : 24 - point;
    return (near === this.top ? 0 : 12) + (this.homeRight ? 11 - fromHome : fromHome);
  }

  /** The middle of the checker at this height in the row. */
  spot(point, height) {
    if (point === 0) return [trayX(this.homeRight), fromEdge(this.top, 11 + height * 17)];
    // A hit checker waits across the board, where it will enter.
    if (point === 25) return [WIDTH / 2, fromEdge(!this.top, 240 - Math.min(height, 2) * (2 * RADIUS + 1))];
    const place = this.place(point);
    return [placeX(place), fromEdge(place < 12, RADIUS + 2 + Math.min(height, ROW - 1) * (2 * RADIUS + 0.5))];
  }

  /** The area that a finger may tap for this point, as x, y, width and height. */
  area(point) {
    if (point === 25) return [WIDTH / 2 - BAR / 2, RIM, BAR, DEPTH];
    if (point === 0) return [this.homeRight ? WIDTH - LEFT : 0, RIM, LEFT, DEPTH];
    const place = this.place(point);
    return [placeX(place) - POINT / 2, place < 12 ? RIM : HEIGHT / 2, POINT, DEPTH / 2];
  }
}
