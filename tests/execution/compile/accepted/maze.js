const words = require("fs").readFileSync(0, "utf8").trim().split(/\s+/);

for (let at = 1; at < words.length; ) {
  const stride = Number(words[at++]) + 1, height = Number(words[at++]);
  const wall = "#".repeat(stride);
  const grid = wall + words.slice(at, (at += height)).join("#") + "#" + wall;
  const steps = [-stride, 1, stride, -1];

  const walk = hand => {
    let cell = grid.indexOf("S"), heading = 0, cells = 1;
    for (; grid[cell] !== "E"; cells++) {
      heading = (heading + hand) % 4;
      while (grid[cell + steps[heading]] === "#") heading = (heading + 4 - hand) % 4;
      cell += steps[heading];
    }
    return cells;
  };

  const cells = new Map([[grid.indexOf("S"), 1]]);
  for (const [cell, count] of cells)
    for (const step of steps)
      if (grid[cell + step] !== "#" && !cells.has(cell + step)) cells.set(cell + step, count + 1);
  console.log(`${walk(3)} ${walk(1)} ${cells.get(grid.indexOf("E"))}`);
}
