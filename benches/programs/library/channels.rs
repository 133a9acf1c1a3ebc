// Channels: numbers from two threads through a bounded one, then strings to a thread that sends back their lengths.
use std::sync::mpsc::sync_channel;
use std::thread;

fn main() {
    let (sender, numbers) = sync_channel(1024);
    for _ in 0..2 {
        let sender = sender.clone();
        thread::spawn(move || (0..1_000_000).for_each(|n| sender.send(n).unwrap()));
    }
    let mut total: usize = numbers.iter().take(2_000_000).sum();

    let ((word_sender, words), (length_sender, lengths)) = (sync_channel(1024), sync_channel(1024));
    thread::spawn(move || (0..500_000).for_each(|n| word_sender.send(format!("message number {n}")).unwrap()));
    thread::spawn(move || words.iter().for_each(|word| length_sender.send(word.len()).unwrap()));
    total += lengths.iter().sum::<usize>();
    println!("{total}");
}
