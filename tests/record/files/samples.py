"""A short match, written as several programs would write it."""

GNUBG = """\
; [EventDate "2024.08.10"]

 3 point match

 Game 1
 Zoë : 0                        Bob : 0
  1)                             31: 8/5 6/5
  2) 64: 24/18 18/14             55: 13/8 13/8 6/1* 6/1
  3) 66:                          Doubles => 2
  4)  Takes                      21: 13/11* 11/10
  5) 43: 25/21 25/22
                                  Wins 2 points

 Game 2
 Zoë : 0                        Bob : 2
  1) 42: 8/4 6/4                 65: 24/18 18/13
  2) 21:
                                  Wins 1 point and the match
"""

XG = """\
; [Player 1 "Bob"]
; [Player 2 "Zoë"]
; [EventDate "2024.08.10"]
; [Crawford "On"]
; [CubeLimit "1024"]

3 point match

 Game 1
 Zoë : 0                               Bob : 0
  1)                                   31: 8/5 6/5
  2) 64: 24/14                         55: 13/8(2) 6/1*(2)
  3) 66: Cannot Move                    Doubles => 2
  4)  Takes                            21: 13/11*/10
  5) 43: Bar/22 Bar/21
                                        Wins 2 point

 Game 2
 Zoë : 0                               Bob : 2
  1) 42: 8/4 6/4                       65: 24/13
  2) 21: ????                           Wins 1 point and the match
"""

BY_HAND = """\
; [EventDate "2024.08.10"]
3 Point Match
Game 1
Zoë: 0 Bob: 0
1) 31: 6/5 8/5
2) 64: 18/14 24/18 55: 13/8(2) 6/1(2)
3) 66: Doubles
4) Accepts 21: 13/11 11/10
5) 43: bar/21, bar/22 Wins 2
Game 2
Zoë: 0 Bob: 2
1) 42: 8/4 6/4\t65: 24/13
2) 21: ???
Losses 1 point
"""

SGF = """\
(;FF[4]GM[6]CA[UTF-8]MI[length:3][game:0][ws:0][bs:0]PW[Zoë]PB[Bob]DT[2024-08-10]RU[Crawford]RE[B+2R]
;B[31qtst]A[0][qtst E ver 3 0.55 0.17]LU[0.2]
;W[64xrrn];B[55lqlqsxsx];W[66];B[double];W[take]
(;B[21lnno];W[43yuyv])(;B[21lnlm]))
(;FF[4]GM[6]CA[UTF-8]MI[length:3][game:1][ws:0][bs:2]PW[Zoë]PB[Bob]RU[Crawford:CrawfordGame]RE[B+1R]
;PL[W]DI[42];W[42hdfd]
;B[65aggl]
;PL[W]DI[21])
"""
