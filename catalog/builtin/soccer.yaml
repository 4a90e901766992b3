id: soccer
families:
  - id: league_leaders
    description_terse: Rank a soccer league's players by one statistic.
    variants:
      - name: rank_players_by_goals
        qualifier: goals
        description: Rank the players in a soccer league by goals this season, with each one's club and matches played.
        parameters:
          league: {type: string, description: League name}
        required: [league]
        query: Who has the most goals in the Premier League?
        query_arguments: {league: Premier League}
        query_implied: Who's leading the race for the Golden Boot in the Premier League?
      - name: rank_players_by_assists
        qualifier: assists
        description: Rank a soccer league's players by assists over the season's matches. Each entry names the player's club.
        parameters:
          league: {type: string, description: League name}
        required: [league]
        query: Show the La Liga assists table.
        query_arguments: {league: La Liga}
        query_implied: Which La Liga player has most often made the final pass for a teammate to score?
      - name: rank_players_by_saves
        qualifier: saves
        description: Rank players by saves made in a soccer league this season, listing the club and the average per match.
        parameters:
          league: {type: string, description: League name}
        required: [league]
        query: Top ten for saves in the Bundesliga, please.
        query_arguments: {league: Bundesliga}
        query_implied: Which Bundesliga keeper has stopped the most shots?
      - name: rank_players_by_cards
        qualifier: cards
        description: Rank the players of every club in a soccer league by cards received in this season's matches.
        parameters:
          league: {type: string, description: League name}
        required: [league]
        query: Rank Serie A players by cards.
        query_arguments: {league: Serie A}
        query_implied: Who has been booked or sent off most often in Serie A?
  - id: squad_positions
    description_terse: List a soccer club's players in one position.
    variants:
      - name: list_squad_goalkeepers
        qualifier: goalkeepers
        description: List the goalkeepers in a soccer club's squad this season, with each player's shirt number and league matches.
        parameters:
          club: {type: string, description: Club name}
        required: [club]
        query: Who are Arsenal's goalkeepers?
        query_arguments: {club: Arsenal}
        query_implied: Who are Everton's options between the posts?
      - name: list_squad_defenders
        qualifier: defenders
        description: List a soccer club's defenders. Every player registered in the league squad this season appears with a shirt number.
        parameters:
          club: {type: string, description: Club name}
        required: [club]
        query: List the defenders at Inter Milan.
        query_arguments: {club: Inter Milan}
        query_implied: What options do Napoli have for their back four?
      - name: list_squad_midfielders
        qualifier: midfielders
        description: List the players whom a soccer club has named as midfielders in its league squad for the season, by shirt number.
        parameters:
          club: {type: string, description: Club name}
        required: [club]
        query: Which midfielders are in the Barcelona squad?
        query_arguments: {club: Barcelona}
        query_implied: Who can Real Madrid pick for the center of the park, in the old Kroos and Modric roles?
      - name: list_squad_forwards
        qualifier: forwards
        description: List the forwards in the season's squad of a soccer club, giving each player's shirt number, age and league matches.
        parameters:
          club: {type: string, description: Club name}
        required: [club]
        query: Give me Ajax's forwards.
        query_arguments: {club: Ajax}
        query_implied: Who have Benfica got to play up front?
  - id: player_absences
    description_terse: Show which of a soccer club's players are unavailable.
    variants:
      - name: show_injured_players
        qualifier: injured
        description: Show a soccer club's injured players, and the league match this season for which each is expected back.
        parameters:
          club: {type: string, description: Club name}
        required: [club]
        query: Who's injured at Liverpool?
        query_arguments: {club: Liverpool}
        query_implied: Which Chelsea players are out with hamstrings, knees and the like?
      - name: show_suspended_players
        qualifier: suspended
        description: Show the suspended players at a soccer club, with the number of league matches that each must still miss this season.
        parameters:
          club: {type: string, description: Club name}
        required: [club]
        query: Do Juventus have anyone suspended?
        query_arguments: {club: Juventus}
        query_implied: Is anybody at Roma serving a ban?
      - name: show_loaned_players
        qualifier: loaned
        description: Show the players that a soccer club has loaned out this season, with the league and team where each now plays.
        parameters:
          club: {type: string, description: Club name}
        required: [club]
        query: Show me everyone Brighton have loaned out.
        query_arguments: {club: Brighton}
        query_implied: Which players still belong to Manchester City but are spending the year at another side?
      - name: show_international_players
        qualifier: international
        description: Show which of a soccer club's players are away on international duty, and the league matches that they will miss this season.
        parameters:
          club: {type: string, description: Club name}
        required: [club]
        query: Which Porto players are away on international duty?
        query_arguments: {club: Porto}
        query_implied: Who has left Marseille to play for his country at the Africa Cup of Nations?
  - id: match_tickets
    description_terse: Price tickets for a soccer club's next match.
    variants:
      - name: price_junior_tickets
        qualifier: junior
        description: Price junior tickets, for supporters under sixteen, at a soccer club's next home league match of the season.
        parameters:
          club: {type: string, description: Club name}
        required: [club]
        query: How much are junior tickets for Fulham's next home game?
        query_arguments: {club: Fulham}
        query_implied: What will it cost to get my eight-year-old into the next home game at Fulham?
      - name: price_senior_tickets
        qualifier: senior
        description: Price senior tickets for a soccer club's next home league match. The concession applies all season with proof of age.
        parameters:
          club: {type: string, description: Club name}
        required: [club]
        query: What's the senior price for the next match at Celtic?
        query_arguments: {club: Celtic}
        query_implied: I'm 74 and retired. What would I pay to see Celtic's next home match?
      - name: price_hospitality_tickets
        qualifier: hospitality
        description: Price hospitality tickets at a soccer club's next home league match this season, including lounge access and dining.
        parameters:
          club: {type: string, description: Club name}
        required: [club]
        query: Get me hospitality prices for Tottenham's next home fixture.
        query_arguments: {club: Tottenham}
        query_implied: I want to impress clients with a private box and champagne when Tottenham next play at home. How much?
      - name: price_standing_tickets
        qualifier: standing
        description: Price standing tickets for the next home league match of a soccer club's season, where its ground offers them.
        parameters:
          club: {type: string, description: Club name}
        required: [club]
        query: Standing tickets at Borussia Dortmund's next home match, what do they cost?
        query_arguments: {club: Borussia Dortmund}
        query_implied: I don't want a seat, I want to be on my feet on the terrace at Union Berlin's next home game. What's the price?
