use std::io::Read;

fn main() {
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    let mut words = text.split_whitespace().skip(1);
    while let (Some(width), Some(height)) = (words.next(), words.next()) {
        let stride = width.parse::<usize>().unwrap() + 1;
        let rows: Vec<&str> = words.by_ref().take(height.parse().unwrap()).collect();
        let grid = format!("{0}{1}{0}#", "#".repeat(stride), rows.join("#"));
        let (start, exit) = (grid.find('S').unwrap(), grid.find('E').unwrap());
        let around = |cell: usize| [cell - stride, cell + 1, cell + stride, cell - 1];
        let is_wall = |cell: usize| grid.as_bytes()[cell] == b'#';
        for hand in [3, 1] {
            let (mut cell, mut heading, mut cells) = (start, 0, 1);
            while cell != exit {
                heading = (heading + hand) % 4;
                while is_wall(around(cell)[heading]) {
                    heading = (heading + 4 - hand) % 4;
                }
                cell = around(cell)[heading];
                cells += 1;
            }
            print!("{} ", cells);
        }
        let mut cells = vec![0; grid.len()];
        let mut queue = std::collections::VecDeque::from([start]);
        cells[start] = 1;
        while let Some(cell) = queue.pop_front() {
            for next in around(cell) {
                if !is_wall(next) && cells[next] == 0 {
                    cells[next] = cells[cell] + 1;
                    queue.push_back(next);
                }
            }
        }
        println!("{}", cells[exit]);
    }
}
