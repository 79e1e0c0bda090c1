import java.util.ArrayDeque;
import java.util.Scanner;

public class Maze {
    static String grid;
    static int[] steps;

    static int walk(int hand) {
        int cell = grid.indexOf('S'), heading = 0, cells = 1;
        for (; grid.charAt(cell) != 'E'; cells++) {
            heading = (heading + hand) % 4;
            while (grid.charAt(cell + steps[heading]) == '#') heading = (heading + 4 - hand) % 4;
            cell += steps[heading];
        }
        return cells;
    }

    static int shortest() {
        int[] cells = new int[grid.length()];
        ArrayDeque<Integer> queue = new ArrayDeque<>();
        queue.add(grid.indexOf('S'));
        cells[queue.peek()] = 1;
        while (!queue.isEmpty()) {
            int cell = queue.poll();
            for (int step : steps)
                if (grid.charAt(cell + step) != '#' && cells[cell + step] == 0) {
                    cells[cell + step] = cells[cell] + 1;
                    queue.add(cell + step);
                }
        }
        return cells[grid.indexOf('E')];
    }

    public static void main(String[] arguments) {
        Scanner in = new Scanner(System.in);
        for (int mazes = in.nextInt(); mazes > 0; mazes--) {
            int width = in.nextInt(), height = in.nextInt();
            StringBuilder text = new StringBuilder("#".repeat(width + 1));
            for (int row = 0; row < height; row++) text.append(in.next()).append('#');
            grid = text + "#".repeat(width);
            steps = new int[] {-width - 1, 1, width + 1, -1};
            System.out.println(walk(3) + " " + walk(1) + " " + shortest());
        }
    }
}
