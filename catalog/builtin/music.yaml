id: music
families:
  - id: genre_station
    description_terse: Play a music station on a speaker.
    variants:
      - name: play_jazz_station
        qualifier: jazz
        description: Play the jazz station on a speaker, streaming music from swing to fusion with no breaks between songs.
        parameters:
          speaker: {type: string, description: Speaker name}
        required: [speaker]
        query: Play the jazz station on the Lounge speaker.
        query_arguments: {speaker: Lounge}
        query_implied: Put on some Coltrane, Mingus, that kind of thing, on the Lounge speaker.
      - name: play_classical_station
        qualifier: classical
        description: Play the classical music station on a speaker. It streams complete works and never shuffles their tracks.
        parameters:
          speaker: {type: string, description: Speaker name}
        required: [speaker]
        query: I'd like classical radio on the speaker called Studio.
        query_arguments: {speaker: Studio}
        query_implied: I feel like Brahms and Haydn this evening. Use the Studio speaker.
      - name: play_reggae_station
        qualifier: reggae
        description: Play the reggae station, streaming roots and dub music to a speaker, with songs picked by guest selectors.
        parameters:
          speaker: {type: string, description: Speaker name}
        required: [speaker]
        query: reggae on the Patio speaker
        query_arguments: {speaker: Patio}
        query_implied: Let's have Bob Marley and friends out on the Patio speaker.
      - name: play_country_station
        qualifier: country
        description: Play the country music station on a speaker, streaming a mix of current hits and older songs.
        parameters:
          speaker: {type: string, description: Speaker name}
        required: [speaker]
        query: Can you tune the Workshop speaker to the country station?
        query_arguments: {speaker: Workshop}
        query_implied: Give me that Nashville sound, Dolly Parton and the like, through the Workshop speaker.
  - id: activity_playlist
    description_terse: Build a music playlist for an activity.
    variants:
      - name: build_workout_playlist
        qualifier: workout
        description: Build a workout playlist of a given length from fast, driving songs, and save it to the listener's music collection.
        parameters:
          minutes: {type: integer, description: Playlist length}
        required: [minutes]
        query: Make me a 45-minute workout playlist.
        query_arguments: {minutes: 45}
        query_implied: Put together 50 minutes of tunes to get me through squats and the treadmill.
      - name: build_sleep_playlist
        qualifier: sleep
        description: Build a sleep playlist from the listener's quietest music. The songs slow down and fade out over the given length.
        parameters:
          minutes: {type: integer, description: Playlist length}
        required: [minutes]
        query: I want a sleep mix that lasts 30 minutes.
        query_arguments: {minutes: 30}
        query_implied: I've been tossing and turning since midnight. Line up 40 minutes of something to help me drift off.
      - name: build_study_playlist
        qualifier: study
        description: Build a study playlist of steady songs without words, and save that length of music to the listener's collection.
        parameters:
          minutes: {type: integer, description: Playlist length}
        required: [minutes]
        query: Could you create a study playlist, 90 minutes long?
        query_arguments: {minutes: 90}
        query_implied: My chemistry final is tomorrow. I need a two-hour mix to have on while I go through my notes.
      - name: build_party_playlist
        qualifier: party
        description: Build a party playlist of the given length, crossfading popular dance music with the listener's favorite songs.
        parameters:
          minutes: {type: integer, description: Playlist length}
        required: [minutes]
        query: Party playlist, 180 minutes, go.
        query_arguments: {minutes: 180}
        query_implied: Thirty people are coming over for my birthday. Sort out four hours of tunes.
  - id: stem_isolation
    description_terse: Isolate one part of a song as its own track.
    variants:
      - name: isolate_vocals_stem
        qualifier: vocals
        description: Isolate the vocals of a song as a separate stem, a track that streams without the rest of the music.
        parameters:
          song: {type: string, description: Song title and artist}
        required: [song]
        query: Isolate the vocals in Rolling in the Deep by Adele.
        query_arguments: {song: Rolling in the Deep by Adele}
        query_implied: I want to hear nothing but Freddie Mercury's singing on Queen's Somebody to Love.
      - name: isolate_drums_stem
        qualifier: drums
        description: Isolate a song's drums into a stem. The new track keeps all percussion and mutes the other music.
        parameters:
          song: {type: string, description: Song title and artist}
        required: [song]
        query: Can I get only the drums from Rosanna by Toto?
        query_arguments: {song: Rosanna by Toto}
        query_implied: Strip Nirvana's In Bloom down to the kick, snare and hi-hat.
      - name: isolate_guitar_stem
        qualifier: guitar
        description: Isolate the guitar from the other music in a song, giving one stem track with both lead and rhythm parts.
        parameters:
          song: {type: string, description: Song title and artist}
        required: [song]
        query: Pull the guitar part out of Sultans of Swing by Dire Straits so I can hear it alone.
        query_arguments: {song: Sultans of Swing by Dire Straits}
        query_implied: Let me hear just what Hendrix is doing on his Stratocaster in Little Wing.
      - name: isolate_piano_stem
        qualifier: piano
        description: Isolate the piano in a song and return it as a stem track, with the remaining music muted.
        parameters:
          song: {type: string, description: Song title and artist}
        required: [song]
        query: I need the piano stem of Coldplay's Clocks.
        query_arguments: {song: Clocks by Coldplay}
        query_implied: Mute everything in Tiny Dancer except Elton John tickling the ivories.
  - id: song_details
    description_terse: Show one detail of a song.
    variants:
      - name: show_song_lyrics
        qualifier: lyrics
        description: Show the lyrics of a song, licensed from the music publisher and synchronized line by line with the track.
        parameters:
          song: {type: string, description: Song title and artist}
        required: [song]
        query: Show the lyrics to Dreams by Fleetwood Mac.
        query_arguments: {song: Dreams by Fleetwood Mac}
        query_implied: What on earth is he saying in the second verse of Pearl Jam's Even Flow?
      - name: show_song_chords
        qualifier: chords
        description: Show the chords of a song, bar by bar through the track, as transcribed by the music publisher.
        parameters:
          song: {type: string, description: Song title and artist}
        required: [song]
        query: What are the chords for Wonderwall by Oasis?
        query_arguments: {song: Wonderwall by Oasis}
        query_implied: I'm strumming along to Riptide by Vance Joy. Does it go A minor, G, C, or something else?
      - name: show_song_tempo
        qualifier: tempo
        description: Show a song's tempo in beats per minute, measured from the track, and note where the music changes pace.
        parameters:
          song: {type: string, description: Song title and artist}
        required: [song]
        query: Tempo of Daft Punk's Get Lucky?
        query_arguments: {song: Get Lucky by Daft Punk}
        query_implied: What should I set my metronome to for Superstition by Stevie Wonder?
      - name: show_song_credits
        qualifier: credits
        description: Show the credits for a song, naming everyone whom the music publisher lists as having worked on the track.
        parameters:
          song: {type: string, description: Song title and artist}
        required: [song]
        query: Bring up the credits on Rihanna's Umbrella.
        query_arguments: {song: Umbrella by Rihanna}
        query_implied: Who wrote and produced Toxic by Britney Spears?
