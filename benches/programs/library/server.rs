// A server on loopback with a thread for each connection, and four clients that each make many connections and requests.
use std::io::{BufRead, BufReader, Result, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::thread;

fn serve(client: TcpStream) -> Result<()> {
    client.set_nodelay(true)?;
    for line in BufReader::new(&client).lines() {
        let line = line?;
        (&client).write_all(format!("OK {} {line}\n", line.len()).as_bytes())?;
    }
    Ok(())
}

fn ask(address: SocketAddr) -> Result<usize> {
    let mut received = 0;
    for _ in 0..100 {
        let server = TcpStream::connect(address)?;
        server.set_nodelay(true)?;
        let mut answers = BufReader::new(&server).lines();
        for n in 0..50 {
            (&server).write_all(format!("GET /items/{n}\n").as_bytes())?;
            received += answers.next().unwrap()?.len();
        }
    }
    Ok(received)
}

fn main() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        while let Ok((client, _)) = listener.accept() {
            thread::spawn(move || serve(client));
        }
    });
    let clients = [(); 4].map(|()| thread::spawn(move || ask(address)));
    println!("{}", clients.map(|client| client.join().unwrap().unwrap()).iter().sum::<usize>());
}
